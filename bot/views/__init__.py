"""Reports to embeds and prompts to components. Nothing here changes a campaign or calls Discord."""
