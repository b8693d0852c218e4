# A server, two workers and PostgreSQL. Beside this file, put a meetbot.env with
# MEETBOT_SECRET, MEETBOT_EU_WORK_OR_SCHOOL and the MEETBOT_SLACK_ and MEETBOT_ZOOM_ settings. Then:
#   POSTGRES_PASSWORD=... docker compose -f manifest/compose.yaml up
x-meetbot: &meetbot
  build: { context: .., dockerfile: manifest/Containerfile }
  env_file: meetbot.env
  environment:
    MEETBOT_DATABASE: postgresql://meetbot:${POSTGRES_PASSWORD:?}@database/meetbot
    MEETBOT_MOST_MEETINGS: 4 # leaves one worker's places free for a takeover
  depends_on:
    database: { condition: service_healthy }
  restart: unless-stopped
  stop_grace_period: 60s

services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: meetbot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck: { test: pg_isready -U meetbot, interval: 5s }
    restart: unless-stopped
  server:
    <<: *meetbot
    ports: ["127.0.0.1:8738:8738"]
  worker:
    <<: *meetbot
    command: worker --meetings 4
    deploy: { replicas: 2 }
    shm_size: 1gb

volumes:
  database:
