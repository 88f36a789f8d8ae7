{{-- A text part: escaping for HTML would show as entities. --}}
{!! $title !!}

{!! $detail !!}

Sent by Queen Monitor for {!! $sender !!}.
