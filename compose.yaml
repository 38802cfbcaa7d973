x-keeper: &keeper
  build: .
  restart: unless-stopped
  # Keeper takes up to 25 s to finish the work in hand.
  stop_grace_period: 30s

x-settings: &settings
  DISCORD_TOKEN: ${DISCORD_TOKEN:?Put DISCORD_TOKEN in a .env file beside compose.yaml}
  DISCORD_API_URL: ${DISCORD_API_URL:-}
  LOG_FORMAT: ${LOG_FORMAT:-}
  METRICS_PORT: ${METRICS_PORT:-}
  METRICS_ADDRESS: 0.0.0.0

x-sharded: &sharded
  <<: *settings
  DATABASE_URL: postgresql://keeper@postgres/keeper
  PGPASSWORD: ${POSTGRES_PASSWORD:-}
  SHARD_COUNT: 2

x-shard: &shard
  <<: *keeper
  profiles: [postgres]
  depends_on:
    postgres:
      condition: service_healthy

services:
  keeper:
    <<: *keeper
    # The empty profile is the one in force when none is chosen, so `--profile postgres` leaves this out.
    profiles: [""]
    environment:
      <<: *settings
      START_AFRESH: ${START_AFRESH:-}
    # Compose only shows that a container is unhealthy, and leaves it running, so here the backups count.
    healthcheck:
      test: [CMD, keeper, health]
      interval: 30s
      start_period: 120s
    volumes:
      - data:/data

  shard-0:
    <<: *shard
    environment:
      <<: *sharded
      SHARDS: 0

  shard-1:
    <<: *shard
    environment:
      <<: *sharded
      SHARDS: 1

  postgres:
    image: postgres:15
    profiles: [postgres]
    environment:
      POSTGRES_USER: keeper
      # Not required here, or a host on SQLite would need it too. The image will not start without it.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, keeper]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

volumes:
  data:
  postgres:
