{{ config(materialized='incremental', unique_key='ordered_on') }}

select ordered_on, count(*) as orders, sum(total) as revenue
from {{ ref('orders') }}
{% if is_incremental() %}
where ordered_on >= (select coalesce(max(ordered_on), date '1970-01-01') from {{ this }})
{% endif %}
group by ordered_on
