@use('QueenMonitor\Http\Dashboard\Format')
@foreach (Format::blocks($text) as [$heading, $under])
    @if ($under === [])
        <p>{{ $heading }}</p>
    @else
        <div class="evidence">
            <b>{{ $heading }}</b>
            <ul>@foreach ($under as $own)<li>{{ $own }}</li> @endforeach</ul>
        </div>
    @endif
@endforeach
