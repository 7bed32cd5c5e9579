# NEO4J_PASSWORD has no default: put one of 8 or more characters in `.env`.
services:
  neo4j:
    image: neo4j:2026.08.1-community
    restart: unless-stopped
    stop_grace_period: 1m
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD in .env}
      NEO4J_server_memory_heap_max__size: 1g
      NEO4J_server_memory_pagecache_size: 512m
      NEO4J_db_query_default__language: CYPHER_25
      NEO4J_internal_cypher_use__parameter__size: "false"
      NEO4J_server_bolt_connection__keep__alive__for__requests: "OFF"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 10s
      start_period: 2m

  api:
    build: .
    restart: unless-stopped
    init: true
    stop_grace_period: 45s
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      SYNAPTOME_NEO4J_URI: bolt://neo4j:7687
      SYNAPTOME_NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD in .env}
      SYNAPTOME_ALLOWED_HOSTS: '["api"]'
    ports:
      - 127.0.0.1:8740:8740
    volumes:
      - api:/data
      - cache:/cache

volumes:
  neo4j:
  api:
  cache:
