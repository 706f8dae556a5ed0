select id as order_id, customer_id, ordered_on, {{ in_dollars('total_cents') }} as total
from {{ ref('raw_orders') }}
