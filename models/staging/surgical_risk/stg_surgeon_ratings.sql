select
    scenario_id,
    rater_id,
    rating
from {{ feed('surgeon_ratings') }}
