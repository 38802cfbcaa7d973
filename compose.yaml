services:
  keeper:
    build: .
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Put DISCORD_TOKEN in a .env file beside compose.yaml}
    volumes:
      - data:/data
    restart: unless-stopped
    # Keeper takes up to 25 s to finish the work in hand.
    stop_grace_period: 30s

volumes:
  data:
