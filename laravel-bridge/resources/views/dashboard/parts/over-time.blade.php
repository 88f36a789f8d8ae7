@if ($charts !== null)
    @php($moments = $charts->moments())
    <div class="halves" id="charts">
        @include('queen-monitor::dashboard.parts.chart', ['id' => 'pending', 'chart' => $charts->pending()])
        @include('queen-monitor::dashboard.parts.chart', ['id' => 'longest-wait', 'chart' => $charts->wait()])
        @include('queen-monitor::dashboard.parts.chart', ['id' => 'workers', 'chart' => $charts->workers()])
        <section class="card" id="look-back">
            <header><h2>Look back</h2></header>
            <p class="caveat">Click a chart for that moment, or drag over it to zoom. A gap is a time that nothing observed. {{ implode(' ', $charts->report->notes) }}</p>
            <form class="fields" autocomplete="off" action="{{ $address->plain('queues/moment', []) }}">
                <label class="fit">What waited at <input id="at" name="at" required placeholder="03:10, yesterday 14:00" autocapitalize="off" spellcheck="false"></label>
                <button id="show-moment">Show</button>
                @include('queen-monitor::dashboard.parts.kept-query', ['names' => ['name', ...$address::TIME]])
            </form>
            @isset($queue)
                <form class="fields" autocomplete="off" action="{{ $address->here() }}#replay">
                    <label class="fit">Workers that would have kept waits under <input id="wait" name="wait" value="{{ $address->get('wait') }}" required placeholder="60s" @if ($replayFlaw !== null) aria-invalid="true" aria-describedby="wait-flaw" @endif></label>
                    <button id="show-replay">Work it out</button>
                    @include('queen-monitor::dashboard.parts.kept-query', ['names' => ['name', ...$address::TIME]])
                    @if ($replayFlaw !== null) <p class="flaw" id="wait-flaw">{{ $replayFlaw }}</p> @endif
                </form>
            @endisset
        </section>
    </div>
@endif
