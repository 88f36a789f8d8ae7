<svg class="symbols" aria-hidden="true">
    <symbol id="icon-pause" viewBox="0 0 20 20"><path d="M7 4.5v11M13 4.5v11"/></symbol>
    <symbol id="icon-theme" viewBox="0 0 20 20"><path d="M17 11.5A7 7 0 1 1 8.5 3a5.6 5.6 0 0 0 8.5 8.5z"/></symbol>
    <symbol id="icon-ok" viewBox="0 0 20 20"><circle cx="10" cy="10" r="7.5"/><path d="m6.75 10.25 2.25 2.25 4.25-4.75"/></symbol>
    <symbol id="icon-warning" viewBox="0 0 20 20"><path d="m10 3 8 13.5H2zM10 8v3.5M10 14h.01"/></symbol>
    <symbol id="icon-error" viewBox="0 0 20 20"><circle cx="10" cy="10" r="7.5"/><path d="m7.5 7.5 5 5m0-5-5 5"/></symbol>
    <symbol id="icon-advice" viewBox="0 0 20 20"><circle cx="10" cy="10" r="7.5"/><path d="M10 9.5v4M10 6.5h.01"/></symbol>
    <symbol id="icon-quiet" viewBox="0 0 20 20"><circle cx="10" cy="10" r="7.5"/><path d="M10 6v4l2.5 1.5"/></symbol>

    {{-- Each outcome has a texture as well as a colour. --}}
    @foreach ([
        'released' => 'M0 3h6',
        'retried' => 'M-1 7l8-8M-1 1l2-2M5 7l2-2',
        'timed_out' => 'M3 0v6',
        'crashed' => 'M0 0l6 6M6 0l-6 6',
        'failed' => 'M-1-1l8 8M5-1l2 2M-1 5l2 2',
    ] as $outcome => $texture)
        <pattern id="fill-{{ $outcome }}" class="{{ $outcome }}" width="6" height="6" patternUnits="userSpaceOnUse">
            <rect width="6" height="6"/><path d="{{ $texture }}"/>
        </pattern>
    @endforeach
</svg>
