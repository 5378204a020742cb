models:
  - name: int_early_warning__stays
    description: >
      One row for each stay, with silent open stays closed. Times other than `admitted_ms` count
      from admission. `event_ms` is the first event. `end_ms` is the extract's end if any stay is
      still open, and otherwise NULL.
  - name: int_early_warning__follow_ups
    description: >
      One row for each stay, horizon and cohort of the stay. It is followed until discharge, its
      first event or one horizon before `end_ms`. A population is a horizon and a cohort.
  - name: int_early_warning__populations
    description: One row for each horizon and cohort, with its stays, events, days and patients.
  - name: int_early_warning__signs
    description: >
      One row for each stay and moment at risk that has a valid sign, with the signs merged,
      rounded and carried forward.
  - name: int_early_warning__observations
    description: >
      The same rows, with `score_<key>`, `is_triggered_<key>` and `is_complete_<key>` for each
      banded score.
  - name: int_early_warning__external_observations
    description: One row for each stay, moment at risk and external score. Their keys are negative.
  - name: int_early_warning__cutoffs
    description: >
      One row for each score and cutoff. `step` numbers a score's cutoffs from 0, and no value is
      below the first.
  - name: int_early_warning__scores
    description: >
      One row for each score, horizon, stay and moment, with the highest step that it reaches.
  - name: int_early_warning__stay_alerts
    description: >
      One row for each score, horizon, stay, snooze and step that the stay's values reach exactly.
      Its counts hold for every cutoff above `step_below` and up to `step`, so no row is needed
      for the cutoffs between. Snooze 0 is always present: its alerts are the positive observations.
  - name: int_early_warning__totals
    description: >
      One row for each score, population, snooze and cutoff, with the sums over stays of counts
      and of their squares and products, from which the intervals follow.
