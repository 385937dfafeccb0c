"""Opening the checkpoints of earlier releases."""

from plywise.inference.growth import with_more_planes
from plywise.inference.network import Arrays, Network, weight_shapes


def migrated(arrays: Arrays, network: Network) -> Arrays:
    """Release 0.1 kept one value for a position, and showed fewer planes in Go."""
    if arrays["replay.values"].ndim > 1:
        return arrays
    stem, shape = next(iter(weight_shapes(network).items()))
    old = arrays[f"network.{stem}"].shape
    # The stem's weights are the first that the first optimizer keeps a momentum for.
    stems = (name for name in arrays if name.endswith((f".{stem}", "optimizer0.0.momentum_buffer")))
    wider = {name: with_more_planes(arrays[name], network) for name in stems if old != shape}
    return {**arrays, **wider, "replay.values": arrays["replay.values"][:, None]}
