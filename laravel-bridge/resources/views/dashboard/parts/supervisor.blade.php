@use('QueenMonitor\Wording\Figures')
<section class="card" id="supervisor-{{ $instance->instanceId }}">
    <header>
        <h2>Queen supervisor on {{ $instance->hostname }} <small>heard {{ Figures::seconds($instance->heartbeatAgeSeconds) }} ago</small></h2>
        @include('queen-monitor::dashboard.parts.badge', match (true) {
            !$instance->live => ['level' => 'error', 'label' => 'Stale'],
            $instance->state === 'paused' => ['level' => 'warning', 'label' => 'Paused'],
            default => ['level' => 'ok', 'label' => 'Running'],
        })
    </header>
    @component('queen-monitor::dashboard.parts.table', ['texts' => ['Pool'], 'numbers' => ['Workers', 'Desired', 'Draining', 'Depth', 'Replicas']])
        @foreach ($instance->pools as $pool)
            <tr>
                <th scope="row">{{ $pool->queue }} <span class="muted">{{ $pool->supervisor }}</span></th>
                @foreach (['Workers' => $pool->workers, 'Desired' => $pool->desired, 'Draining' => $pool->draining, 'Depth' => $pool->depth, 'Replicas' => $pool->replicas] as $label => $count)
                    <td data-label="{{ $label }}" class="number">{{ Figures::count($count) }}</td>
                @endforeach
            </tr>
        @endforeach
    @endcomponent
</section>
