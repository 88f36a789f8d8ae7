@if (count($frames) > 1)
    <details class="frames" id="{{ $key }}">
        <summary>{{ count($frames) }} frames</summary>
        <ol>@foreach ($frames as $frame)<li>{{ $frame }}</li>@endforeach</ol>
    </details>
@endif
