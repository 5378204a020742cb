{#
    Plays a stay's positive observations, in order, through a snooze of `snooze_ms`. The state is
    one number, which is much faster than a struct: the time until which the stay is silent, then
    20 bits for the alerts so far.
#}
{% macro replay(positives, state) -%}
    {{ array_fold(positives, state, 'if(item >> 20 < state >> 20, state,
        (((item >> 20) + snooze_ms) << 20) + (state & 1048575) + 1)') }}
{%- endmacro %}
