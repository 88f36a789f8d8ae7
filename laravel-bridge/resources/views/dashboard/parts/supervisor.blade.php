@use('QueenMonitor\Text\Figures')
<section class="card" id="supervisor-{{ $instance['instance_id'] }}">
    <header>
        <h2>Queen supervisor on {{ $instance['hostname'] }} <small>heard {{ Figures::seconds($instance['heartbeat_age_seconds']) }} ago</small></h2>
        @include('queen-monitor::dashboard.parts.badge', match (true) {
            !$instance['live'] => ['level' => 'error', 'label' => 'Stale'],
            $instance['state'] === 'paused' => ['level' => 'warning', 'label' => 'Paused'],
            default => ['level' => 'ok', 'label' => 'Running'],
        })
    </header>
    <div class="scroll">
        <table>
            <thead>
                <tr><th>Pool</th><th class="number">Workers</th><th class="number">Desired</th><th class="number">Draining</th><th class="number">Depth</th><th class="number">Replicas</th></tr>
            </thead>
            <tbody>
                @foreach ($instance['pools'] as $pool)
                    <tr>
                        <th scope="row">{{ $pool['queue'] }} <span class="muted">{{ $pool['supervisor'] }}</span></th>
                        @foreach (['workers', 'desired', 'draining', 'depth', 'replicas'] as $figure)
                            <td data-label="{{ ucfirst($figure) }}" class="number">{{ Figures::count($pool[$figure]) }}</td>
                        @endforeach
                    </tr>
                @endforeach
            </tbody>
        </table>
    </div>
</section>
