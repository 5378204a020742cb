select
    procedure_code,
    procedure_description,
    work_rvu
from {{ feed('procedures') }}
