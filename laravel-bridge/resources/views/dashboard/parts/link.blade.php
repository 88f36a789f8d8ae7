<a href="{{ $href }}">{{ $text }}</a> <small>{{ $remark }}</small>
