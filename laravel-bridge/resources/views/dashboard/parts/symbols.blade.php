<svg class="symbols" aria-hidden="true">
    <symbol id="icon-overview" viewBox="0 0 20 20"><path d="M3 3h6v8H3zM12 3h5v4h-5zM12 10h5v7h-5zM3 14h6v3H3z"/></symbol>
    <symbol id="icon-alerts" viewBox="0 0 20 20"><path d="M3.5 14.5h13L15 12V8A5 5 0 0 0 5 8v4zM8.5 17.25h3"/></symbol>
    <symbol id="icon-jobs" viewBox="0 0 20 20"><path d="m10 3 7 3.5-7 3.5-7-3.5zM3 10l7 3.5 7-3.5M3 13.5 10 17l7-3.5"/></symbol>
    <symbol id="icon-history" viewBox="0 0 20 20"><circle cx="8.75" cy="8.75" r="5.75"/><path d="m13 13 4.5 4.5M8.75 6v3l1.75 1"/></symbol>
    <symbol id="icon-tags" viewBox="0 0 20 20"><path d="M3 3h6.5l8 8-6.5 6.5-8-8zM6.75 6.75h.01"/></symbol>
    <symbol id="icon-failures" viewBox="0 0 20 20"><path d="M7 2.5h6L17.5 7v6L13 17.5H7L2.5 13V7zM10 6.5v4M10 13.5h.01"/></symbol>
    <symbol id="icon-batches" viewBox="0 0 20 20"><path d="M3 8h14v9H3zM5 5.5h10M7 3h6"/></symbol>
    <symbol id="icon-actions" viewBox="0 0 20 20"><path d="M16.5 10a6.5 6.5 0 1 1-2.1-4.8M15 2v3.75h-3.75"/></symbol>
    <symbol id="icon-workers" viewBox="0 0 20 20"><path d="M3 3.5h14v5H3zM3 11.5h14v5H3zM6 6h.01M6 14h.01"/></symbol>
    <symbol id="icon-health" viewBox="0 0 20 20"><path d="M2 10h3.5L8 4l4 12 2.5-6H18"/></symbol>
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
