select
    model_id,
    procedure_code,
    subtype
from {{ feed('procedure_groups') }}
