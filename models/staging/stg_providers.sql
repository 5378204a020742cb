select
    provider_id,
    provider_name,
    attributes
from {{ feed('providers') }}
