# The configuration that compose.yaml mounts. Keep secrets in .env, and name them here as ${NAME}.
database_url: "postgresql://counterfoil:${STORE_PASSWORD}@store/counterfoil"
