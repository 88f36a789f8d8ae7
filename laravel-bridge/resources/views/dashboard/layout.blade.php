@use('QueenMonitor\Wording\LocalTime')
@use('QueenMonitor\Http\Dashboard\PageList')
<!DOCTYPE html>
<html lang="en">
<head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>{{ $title }} · Queen Monitor</title>
    <link rel="icon" type="image/svg+xml" href="{{ $address->asset('icon') }}">
    <link rel="stylesheet" href="{{ $address->asset('style') }}">
    <script src="{{ $address->asset('script') }}"></script>
</head>
<body>
<a class="skip" href="#page">Skip to content</a>
@include('queen-monitor::dashboard.parts.symbols')

<header class="side">
    <a class="brand" href="{{ $address->to('') }}">
        <img src="{{ $address->asset('icon') }}" alt="" width="30" height="30">
        <span><b>Queen Monitor</b><small>{{ config('app.name') }} · {{ app()->environment() }}</small></span>
    </a>
    <nav id="pages" aria-label="Pages" data-live>
        @foreach (PageList::pages() as $entryName => $entry)
            @continue($entry->menu === null)
            <a href="{{ $address->to($entry->path) }}" @if ($entryName === PageList::entryOf($section)) aria-current="page" @endif>
                <svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d="{{ $entry->icon }}"/></svg>{{ $entry->menu }}
            </a>
        @endforeach
    </nav>
    <div class="switches">
        <button type="button" id="pause" aria-pressed="false" title="Pause updates">
            <svg class="icon" aria-hidden="true"><use href="#icon-pause"/></svg><span>Pause updates</span>
        </button>
        <button type="button" id="theme" title="Switch theme">
            <svg class="icon" aria-hidden="true"><use href="#icon-theme"/></svg><span>Switch theme</span>
        </button>
    </div>
</header>

<div class="content">
    <div id="disconnected" class="notice warning" role="alert" hidden>
        <svg class="icon" aria-hidden="true"><use href="#icon-warning"/></svg>
        <div><b>This page has stopped updating.</b> <span id="disconnected-cause"></span></div>
    </div>
    <div id="paused" class="notice advice" role="status" hidden>
        <svg class="icon" aria-hidden="true"><use href="#icon-pause"/></svg>
        <div><b>Updates are paused.</b> This is how things stood at <span id="paused-since"></span>.</div>
    </div>

    <main id="page" tabindex="-1" data-live data-freshness="{{ $freshness->value }}" data-refresh-seconds="{{ $refreshSeconds ?? 5 }}">
        <div class="heading" id="heading">
            <div>
                @isset($above)
                    <p class="above">
                        <a href="{{ $address->up() }}">{{ $parent ?? ucfirst($section) }}</a>
                        / {{ $above }}
                    </p>
                @endisset
                <h1>{{ $title }}</h1>
            </div>
            @if (!isset($above) && PageList::tabsOf($section) !== [])
                <nav class="tabs" id="tabs" aria-label="Related pages">
                    @foreach (PageList::tabsOf($section) as $tabName => $tab)
                        <a href="{{ $address->to($tab->path) }}" @if ($tabName === $section) aria-current="page" @endif>{{ $tab->tab }}</a>
                    @endforeach
                </nav>
            @endif
            @includeWhen($address->hasWindow(), 'queen-monitor::dashboard.parts.period')
        </div>

        @include('queen-monitor::dashboard.parts.flash')
        @yield('lead')
        @include('queen-monitor::dashboard.parts.freshness')
        @includeWhen(isset($related), 'queen-monitor::dashboard.parts.related')
        @yield('content')

        <footer id="read-at" data-time="{{ LocalTime::format($readAt, 'H:i:s') }}">Read at {{ LocalTime::format($readAt, 'H:i:s') }}. Times are in {{ date_default_timezone_get() }}.</footer>
    </main>
</div>
<template id="unknown-verdict"><section id="verdict" class="card verdict quiet">
    <p>
        <svg class="icon" aria-hidden="true"><use href="#icon-quiet"/></svg>
        <span><b>Unknown.</b> This page is out of date, so it gives no verdict.</span>
    </p>
</section></template>
<template id="unknown-state">@include('queen-monitor::dashboard.parts.badge', ['level' => 'quiet', 'label' => 'Unknown'])</template>
<div id="tip" role="status" hidden></div>
</body>
</html>
