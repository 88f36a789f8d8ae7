@extends('queen-monitor::dashboard.layout', ['title' => 'Health', 'section' => 'health', 'refreshSeconds' => 30])
@use('QueenMonitor\Wording\Figures')

@section('content')
    @foreach ([
        'problems' => ['Problems', ['error', 'warning'], 'The doctor found nothing wrong.'],
        'advice' => ['Tuning advice', ['advice'], 'There is nothing to suggest.'],
        'passed' => ['Checks passed', ['ok'], 'No check passed.'],
    ] as $part => [$heading, $levels, $none])
        @php($count = array_sum(array_map(fn (string $level) => count($findings[$level]), $levels)))
        <section class="card" id="{{ $part }}">
            <header><h2>{{ $heading }} <small>{{ Figures::count($count) }}</small></h2></header>
            @if ($count === 0)
                <p class="empty">{{ $none }}</p>
            @else
                <ul class="findings">
                    @foreach ($levels as $level)
                        @foreach ($findings[$level] as $finding)
                            <li>
                                <span>@include('queen-monitor::dashboard.parts.badge', ['label' => $level === 'ok' ? 'OK' : ucfirst($level)])</span>
                                <div class="cause">
                                    <b>{{ $finding->title }}</b>
                                    <div class="explanation">
                                        @include('queen-monitor::dashboard.parts.explanation', ['of' => (object) ['message' => (string) $finding->evidence, 'cure' => (string) $finding->cure]])
                                    </div>
                                </div>
                            </li>
                        @endforeach
                    @endforeach
                </ul>
            @endif
        </section>
    @endforeach

    <section class="card" id="settings">
        <header><h2>Settings in force <small>on this web server, without secrets</small></h2></header>
        <dl class="settings">
            @foreach ($settings as $variable => $value)
                <div><dt>{{ $variable }}</dt><dd>{{ $value === '' ? Figures::UNKNOWN : $value }}</dd></div>
            @endforeach
        </dl>
    </section>
@endsection
