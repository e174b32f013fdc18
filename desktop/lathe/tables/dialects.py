"""The functions of SQLite and MySQL that DuckDB lacks or has in another form, as DuckDB macros."""

PREFIX = "compat_"
"""A call of ``date`` is turned into one of ``compat_date``, and so on for each macro."""

_MYSQL = {"%M": "%B", "%i": "%M", "%s": "%S", "%W": "%A", "%c": "%-m", "%e": "%-d", "%h": "%I"}
_POSTGRES = {"YYYY": "%Y", "yyyy": "%Y", "MM": "%m", "DD": "%d", "dd": "%d", "Month": "%B", "Mon": "%b", "Day": "%A"}
DATE_FORMATS = {"date_format": _MYSQL, "str_to_date": _MYSQL, "to_char": _POSTGRES, "to_date": _POSTGRES}
"""The codes that each function's second argument has for those of ``strftime``."""

MACROS = """
create macro moment_of_text(t) as case
    when t = 'now' then current_localtimestamp()
    when t similar to '[0-9]{5}' then timestamp '1899-12-30' + to_days(try_cast(t as integer)) -- a sheet's day number
    when t similar to '[0-9]{10}' then make_timestamp(try_cast(t as bigint) * 1000000)
    else coalesce(try_strptime(t, ['%Y%m%d', '%Y-%m']), t::timestamp) end;
create macro moment(t) as
    case when typeof(t) in ('DATE', 'TIMESTAMP') then try_cast(t as timestamp) else moment_of_text(t::varchar) end;
create macro modified(t, m) as case
    when m ilike 'start of %' then date_trunc(case when m ilike 'start of %' then m[10:] else 'day' end, t)
    when m in ('localtime', 'utc', 'unixepoch') then t
    else t + ltrim(m, '+')::interval end;
create macro compat_datetime
    (t) as moment(t),
    (t, a) as modified(moment(t), a),
    (t, a, b) as modified(modified(moment(t), a), b),
    (t, a, b, c) as modified(modified(modified(moment(t), a), b), c);
create macro compat_date
    () as current_localtimestamp()::date,
    (t) as moment(t)::date,
    (t, a) as compat_datetime(t, a)::date,
    (t, a, b) as compat_datetime(t, a, b)::date,
    (t, a, b, c) as compat_datetime(t, a, b, c)::date;
create macro compat_strftime
    (f, t) as strftime(moment(t), f),
    (f, t, a) as strftime(compat_datetime(t, a), f),
    (f, t, a, b) as strftime(compat_datetime(t, a, b), f);
create macro compat_time(t) as strftime(moment(t), '%H:%M:%S');
create macro compat_julianday(t) as epoch(moment(t)) / 86400 + 2440587.5;
create macro compat_unixepoch(t) as epoch(moment(t))::bigint;
create macro compat_curdate() as compat_date();
create macro compat_now() as current_localtimestamp();
create macro compat_getdate() as current_localtimestamp();
create macro compat_date_format(t, f) as strftime(moment(t), f);
create macro compat_to_char(t, f) as strftime(moment(t), f);
create macro compat_str_to_date(t, f) as coalesce(try_strptime(t::varchar, f), moment(t));
create macro compat_to_date(t, f) as compat_str_to_date(t, f)::date;
create macro compat_datediff
    (a, b) as moment(a)::date - moment(b)::date,
    (part, a, b) as date_diff(part, moment(a), moment(b));
create macro compat_timestampdiff(part, a, b) as date_sub(part, moment(a), moment(b));
create macro compat_date_sub(t, gap) as moment(t) - gap, (part, a, b) as date_sub(part, moment(a), moment(b));
create macro compat_date_add(t, gap) as moment(t) + gap;
create macro compat_dateadd(part, n, t) as moment(t) + (n || ' ' || part)::interval;
create macro compat_iif(test, a, b) as case when test then a else b end;
create macro compat_total(x) as coalesce(sum(x), 0);
create macro clock_sum(t) as to_seconds(sum(epoch(t)));
create macro swap_day_month(t) as
    case when day(t) <= 12 then make_date(year(t), day(t), month(t)) else t::date end;
"""
