shop:
  target: duckdb
  outputs:
    duckdb: {type: duckdb, path: shop.duckdb}
    postgres:
      type: postgres
      host: 127.0.0.1
      port: "{{ env_var('SHOP_PORT') | as_number }}"
      dbname: "{{ env_var('SHOP_DATABASE') }}"
      user: postgres
      password: ""
      schema: main
