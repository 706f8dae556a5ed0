
{# Payments are added up by order first, so that each order counts once. #}
{{
    config(tags=['finance'])
}}

select
    c.region,
    sum(o.total) as revenue,
    sum(p.paid) as paid
from {{ ref('orders') }} as o
join {{ source('crm', 'customers') }} as c on c.id = o.customer_id
left join {{ ref('paid_by_order') }} as p on p.order_id = o.order_id
group by c.region
