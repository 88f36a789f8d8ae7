@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Wording\ProfileWords')
@use('QueenMonitor\Wording\Figures')
@include('queen-monitor::dashboard.parts.caps', ['notices' => ProfileWords::caps($profile)])
@if ($profile->releases?->condition !== null)
    @php($compared = $profile->releases)
    <section class="card" id="releases">
        <header>
            <h2 @class(['bad' => $compared->condition->level === 'warning'])>{{ $compared->condition->label }}</h2>
            <small>{{ $compared->condition->message }}</small>
        </header>
        @if ($compared->slowerPercent !== null && $compared->grown !== [])
            @component('queen-monitor::dashboard.parts.table', ['texts' => ['What grew, for each attempt', 'Called from'], 'numbers' => ['Before', 'Now']])
                @foreach ($compared->grown as $spot)
                    <tr>
                        <th scope="row">{{ $spot->function }}</th>
                        <td data-label="Called from" class="wide">{{ $spot->caller ?? Figures::UNKNOWN }}</td>
                        <td data-label="Before" class="number">{{ Figures::duration($spot->beforeMs) }}</td>
                        <td data-label="Now" class="number">{{ Figures::duration($spot->afterMs) }}</td>
                    </tr>
                @endforeach
            @endcomponent
        @endif
    </section>
@endif
<section class="card" id="profile">
    <header>
        <h2>Where its time goes <small>on any queue and host</small></h2>
        <small>{{ ProfileWords::perAttempt($profile) }}</small>
    </header>
    @if ($profile->shares === null)
        <p class="empty">{{ ProfileWords::NO_SAMPLES }}</p>
    @else
        <dl class="activities">
            @foreach (ProfileWords::shares($profile->shares) as $activity => $share)
                <div><dt>{{ $activity }}</dt><dd @class(['zero' => $share == 0])>{{ Format::percent($share) }}</dd></div>
            @endforeach
        </dl>
    @endif
    @foreach ($profile->repeatedQueries as $query)
        <p class="repeated"><b>{{ ProfileWords::repeats($query) }}</b> <code>{{ $query->shape }}</code></p>
    @endforeach
    @if ($profile->shares !== null)
        @component('queen-monitor::dashboard.parts.table', ['texts' => ['In', 'Called from'], 'numbers' => ['Share']])
            @foreach (array_slice($profile->spots, 0, 8) as $spot)
                <tr>
                    <th scope="row">{{ $spot->function }}@if ($spot->caller === null) <small>{{ $spot->place }}</small>@endif</th>
                    <td data-label="Called from" class="double">@if ($spot->caller === null){{ Figures::UNKNOWN }}@else{{ $spot->caller }} <small>{{ $spot->place }}</small>@endif</td>
                    <td data-label="Share" class="number">{{ Format::percent($spot->share) }} <svg class="share" aria-hidden="true"><rect width="100%" height="100%"/><rect width="{{ $spot->share * 100 }}%" height="100%"/></svg></td>
                </tr>
            @endforeach
        @endcomponent
        <p class="caveat">{{ ProfileWords::basis($profile) }} For a longer list, or an export: <code>php artisan queen:profile {{ \QueenMonitor\Text\Shell::word($class) }}</code></p>
    @endif
</section>
@includeWhen($profile->shares !== null, 'queen-monitor::dashboard.parts.flame', ['flame' => $profile->flame])
