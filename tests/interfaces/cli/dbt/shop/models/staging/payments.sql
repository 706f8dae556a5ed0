select id as payment_id, order_id, method, {{ in_dollars('amount_cents') }} as amount
from {{ ref('raw_payments') }}
