## Counterfoil's configuration. Every key is optional: remove the first "# " of the lines that you need.
## ${NAME} reads the environment, which keeps secrets out of this file. `counterfoil doctor` tests it.

## The model. Providers: openai (or any compatible server, with base_url), azure, anthropic, gemini, deepseek, qwen,
## ollama, vllm.
# models:
#   default:
#     provider: deepseek
#     model: deepseek-flash
#     api_key: "${DEEPSEEK_API_KEY}"
#     fallback: spare                      # takes over when this one keeps failing
#   spare: {provider: ollama, model: qwen3}

## Warehouses, with SQLAlchemy URLs. For a source that has only DDL, use `counterfoil source import` instead.
# sources:
#   shop:
#     dialect: postgres
#     url: "${SHOP_READ_URL}"              # reads the catalog, plans SQL and runs read-only queries
#     write_url: "${SHOP_WRITE_URL}"       # used only by approved job runs
#     rows_to_models: false                # the analyst needs true, and then rows go to the model's provider

## The store is SQLite in this folder. Several processes or machines need PostgreSQL.
# database_url: "postgresql://counterfoil:${DB_PASSWORD}@localhost/counterfoil"

## The embedded scheduler always exists. Others: airflow, dolphinscheduler, dataarts.
# schedulers:
#   airflow:
#     kind: airflow
#     url: http://127.0.0.1:8080
#     dags_folder: dags
#     username: counterfoil
#     password: "${AIRFLOW_PASSWORD}"
#     connections: {shop: shop_conn}       # Airflow's connection for each source

# publishing:
#   timezone: UTC                          # of a job that names none
#   approval_hours: 72

## The only sites that the web agent's browser may reach. Grant it with `counterfoil toolset grant NAME web`.
# web:
#   origins: ["https://stats.example.com"]
#   chromium: /usr/bin/chromium            # by default, the one on PATH

## Tools for the plugins agent, from an OpenAPI document or an MCP server. Grant them with `counterfoil toolset grant`.
# toolsets:
#   tickets: {openapi: "http://127.0.0.1:9000/openapi.json"}
