select
    model_id,
    procedure_code,
    subtype
from {{ ref('stg_procedure_groups') }}
order by model_id, procedure_code
