description: Scores computed elsewhere, such as a vendor's, to evaluate beside the banded ones.
key: [encounter_id, observed_at, score_id]
columns:
  encounter_id:
    description: The stay's id.
    required: true
  observed_at:
    type: timestamp
    description: When the score became available.
    required: true
  score_id:
    description: The score's name.
    required: true
  score:
    type: number
    description: Its value. Higher must mean sicker, so negate a score that falls with risk.
    required: true
    if_blank: skipped

rules:
  - rule: unknown_encounter
    action: rejected
    column: encounter_id
    description: No kept row of `encounters` has this id.
    when: (encounter_id in (select encounter_id from feeds.encounters)) is not true

notices:
  - level: stop
    query: |
      select
          'A score in external_scores is spelled ' || min(score_id) || ' and ' || max(score_id)
          || '. Use one spelling, or lower() in mapping.yml.'
      from (select distinct score_id from feeds.external_scores)
      group by lower(score_id) having count(*) > 1
  - level: stop
    query: |
      select distinct
          'external_scores has a score called ' || score_id || ', which is also computed from '
          || 'vitals. Rename it, in mapping.yml with `score_id: score_id || ''_recorded''`.'
      from feeds.external_scores
      where exists (from feeds.vitals) and score_id in (
          select score_id from feeds.score_bands
          union select score_id || '_or_trigger' from feeds.score_bands where is_trigger
      )
