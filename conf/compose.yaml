# nginx, Redis and MariaDB on one machine, at http://127.0.0.1:8080/. From this folder:
#
#   (umask 077 && for name in SHORTLINK_ADMIN_KEY SHORTLINK_EDGE_KEY MYSQL_PASSWORD; do echo "$name=$(openssl rand -hex 20)"; done >.env)
#   docker compose up --build
#
# With `--profile edge` before `up`, an edge serves the same links at http://127.0.0.1:8081/.

services:
  nginx:
    build: ..
    ports:
      - "${PUBLISH:-127.0.0.1:8080}:8080"
    environment:
      SHORTLINK_ADMIN_KEY: "${SHORTLINK_ADMIN_KEY:?put it in .env}"
      SHORTLINK_BASE_URL: "${SHORTLINK_BASE_URL:-}"
      SHORTLINK_TRUSTED_PROXIES: "${SHORTLINK_TRUSTED_PROXIES:-}"
      SHORTLINK_WORKERS: "${SHORTLINK_WORKERS:-}"
      SHORTLINK_ZONE: "${SHORTLINK_ZONE:-}"
      SHORTLINK_EDGE_KEYS: "${SHORTLINK_EDGE_KEY:-}"
      SHORTLINK_NODE_NAME: centre
      SHORTLINK_MYSQL: mariadb:3306 database=shortlink user=shortlink
      SHORTLINK_MYSQL_PASSWORD: "${MYSQL_PASSWORD:?put it in .env}"
      SHORTLINK_REDIS: redis:6379
    volumes:
      - spool:/var/lib/shortlink
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    depends_on:
      mariadb:
        condition: service_healthy
      redis:
        condition: service_started
    stop_grace_period: 30s
    restart: unless-stopped

  # On another machine, give it the centre's https URL.
  edge:
    profiles: [edge]
    build: ..
    ports:
      - "${PUBLISH_EDGE:-127.0.0.1:8081}:8080"
    environment:
      SHORTLINK_ORIGIN: http://nginx:8080/edge/
      SHORTLINK_ORIGIN_KEY: "${SHORTLINK_EDGE_KEY:-}"
      SHORTLINK_NODE_NAME: edge
    volumes:
      - edge:/var/lib/shortlink
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    stop_grace_period: 30s
    restart: unless-stopped

  # Only a cache: nothing in it needs to be kept.
  redis:
    image: redis:7
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    restart: unless-stopped

  mariadb:
    image: mariadb:10.11
    environment:
      MARIADB_DATABASE: shortlink
      MARIADB_USER: shortlink
      MARIADB_PASSWORD: "${MYSQL_PASSWORD:?put it in .env}"
      MARIADB_RANDOM_ROOT_PASSWORD: "yes"
    volumes:
      - database:/var/lib/mysql
    healthcheck:
      test: [CMD, healthcheck.sh, --connect, --innodb_initialized]
      interval: 5s
      retries: 24
    restart: unless-stopped

volumes:
  database:
  edge:
  spool:
