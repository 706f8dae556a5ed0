sources:
  - name: crm
    schema: main
    tables:
      - name: customers
        identifier: raw_customers
        columns:
          - name: id
            data_tests: [unique, not_null]

models:
  - name: orders
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: customer_id
        data_tests:
          - relationships:
              arguments: {to: "source('crm', 'customers')", field: id}
  - name: payments
    columns:
      - name: payment_id
        data_tests: [unique, not_null]
      - name: order_id
        data_tests:
          - relationships:
              arguments: {to: "ref('orders')", field: order_id}
