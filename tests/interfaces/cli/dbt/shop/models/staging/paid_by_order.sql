{{ config(materialized='ephemeral') }}

select
    order_id,
    {% for method in ['card', 'voucher'] %}
    sum(case when method = '{{ method }}' then amount else 0 end) as paid_by_{{ method }},
    {% endfor %}
    sum(amount) as paid
from {{ ref('payments') }}
group by order_id
