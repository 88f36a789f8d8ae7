@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\ReplayWords')
<section class="card" id="replay">
    <header><h2>{{ $replay->answer }}</h2></header>
    <p class="caveat">{{ ReplayWords::reality($replay) }}</p>
    @if ($replay->trials !== [])
        @component('queen-monitor::dashboard.parts.table', ['texts' => ['Workers'], 'numbers' => ['Longest wait', 'Waited too long']])
            @foreach ($replay->trials as $trial)
                <tr>
                    <th scope="row">{{ Figures::some($trial->workers, 'worker') }}</th>
                    <td data-label="Longest wait" class="number">{{ Figures::duration(1000 * $trial->longestWaitSeconds) }}</td>
                    <td data-label="Waited too long" class="number">{{ Figures::count($trial->late) }}</td>
                </tr>
            @endforeach
        @endcomponent
        <p class="caveat"><b>This assumes:</b> {{ implode(' ', $replay->assumptions) }}</p>
    @endif
    @foreach (ReplayWords::notes($replay) as $note)
        <p class="caveat">{{ $note }}</p>
    @endforeach
</section>
