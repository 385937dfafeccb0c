"""What playing Go takes beyond the search: a `referee` who counts, and a `player` with manners."""
