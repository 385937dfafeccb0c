"""The endpoints of a turn-based game's page. Long work streams, one JSON object to a line."""

from fastapi import APIRouter

from plywise.studio.api.twoplayer import balance, playing, records, stepping

router = APIRouter(prefix="/twoplayer", tags=["Turn-based games"])
for part in (playing, stepping, records, balance):
    router.include_router(part.router)
