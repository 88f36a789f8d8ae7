<?php

declare(strict_types=1);

namespace Tests\Surface;

use Illuminate\Support\Arr;
use Tests\Metrics\Scrape;
use Tests\Support\App;
use Tests\Support\Broker;
use Tests\Support\Services;

/** An application in which something has happened for every part of every report. */
final class ReportsTest extends SurfaceTestCase
{
    public function testJsonKeepsItsKeys(): void
    {
        $app = $this->busyApp();
        $crasher = $app->json('queen:failures')['repeat_crashers'][0]['job_id'];

        $app->run('Bus::batch([new App\Acting\Single])->dispatch(); App\Acting\Single::dispatch()');
        $lines = [];
        foreach ([
            'jobs',
            'queues',
            'workers',
            'failures',
            'failures --job=ID',
            'history',
            'profile Errand',
            'tags list',
            'tags show errand',
            'doctor',
            'status',
            'check',
            'alerts',
            'silence --class=Errand --for=1h --reason=Deploying',
            'silence',
            'failed --arguments',
            'backlog',
            'backlog slow --at=now',
            'queues --at=now',
            'jobs --since=10m',
            'top',
            'capacity',
            'waiting',
            'waiting --all --hold --dry-run',
            'batches',
            'locks',
            'retry --all --force',
            'discard --all --dry-run',
            'audit',
        ] as $command) {
            $typed = strtr("queen:{$command} --json", ['ID' => $crasher, 'history' => 'history Errand']);
            $output = $app->artisan(...explode(' ', $typed))->output();
            foreach (array_keys(Arr::dot(json_decode($output, true, flags: JSON_THROW_ON_ERROR))) as $path) {
                $lines[] = "queen:{$command}: " . preg_replace('/\.\d+\b/', '[]', $path);
            }
        }

        $this->assertPinned('json', $lines);
    }

    public function testMetricsKeepTheirNamesTypesAndLabels(): void
    {
        $app = $this->busyApp()->env([
            ...Scrape::ENV,
            'QUEEN_MONITOR_HORIZON_NAMES' => 'true',
            'QUEEN_URL' => Services::queenUrl(),
            'QUEEN_SUPERVISOR_REMOTE_STATUS' => 'true',
            'QUEEN_SUPERVISOR_REMOTE_STATUS_KEY' => $this->publishTwoSupervisors(),
        ]);
        $app->write('routes/web.php', <<<'PHP'
            <?php
            app()->instance('Laravel\Horizon\Contracts\MasterSupervisorRepository', collect(['master']));
            PHP);
        $app->artisan('queen:check');
        $page = (new Scrape($app->serve()))->body;

        $lines = [];
        preg_match_all('/^# TYPE (\w+) (\w+)\n\w+(\{.*\})?/m', $page, $families, PREG_SET_ORDER);
        foreach ($families as $family) {
            preg_match_all('/(\w+)="(?:[^"\\\\]|\\\\.)*"/', $family[3] ?? '', $labels);
            $lines[] = "{$family[1]}{" . implode(',', $labels[1]) . "} {$family[2]}";
        }

        $this->assertPinned('metrics', $lines);
    }

    private function busyApp(): App
    {
        $app = $this->app(['QUEEN_MONITOR_STORE' => 'sqlite', 'QUEEN_MONITOR_HOSTNAME' => 'worker']);
        $app->artisan('queen:tags', 'add', 'errand')->succeeded();
        $app->run(
            "Context::add('tenantId', 7); array_map(fn (\$action) => dispatch(new App\Surface\Errand(\$action)), ['succeed', 'fail', 'crash'])",
        );
        $app->work();
        $app->run("DB::table('jobs')->update(['reserved_at' => null])");
        $app->work();

        $app->run("dispatch(new App\Surface\Errand('linger'))->onQueue('slow')");
        $app->start('queue:work', '--queue=slow');
        $this->eventually(static fn() => ($app->json('queen:workers')['workers'][0]['call'] ?? null) !== null);
        $this->eventually(static fn() => $app->json('queen:profile', 'Errand')['samples'] > 0);

        return $app;
    }

    /** Two, because one metric counts the supervisors that share a queue. Gives their key. */
    private function publishTwoSupervisors(): string
    {
        $key = bin2hex(random_bytes(6));
        foreach ([str_repeat('a', 16), str_repeat('b', 16)] as $id) {
            $pool = ['supervisor' => 'main', 'queue' => 'mail', 'running' => 1, 'replicas' => 1];
            $supervisor = [
                'name' => 'main',
                'connection' => 'queen',
                'consumer_group' => 'laravel',
                'queues' => ['mail'],
            ];
            $status = json_encode([
                'schema' => 'queen.supervisor.status/v1',
                'instance_id' => $id,
                'hostname' => 'pod',
                'pid' => 7,
                'state' => 'running',
                'paused' => false,
                'stopping' => false,
                'updated_at_epoch' => time(),
                'pool_status' => [[...$pool, 'depth' => 1, 'depth_available' => true]],
                'configuration' => [
                    'heartbeat_timeout' => 600,
                    'shutdown_grace' => 75,
                    'supervisors' => [[...$supervisor, 'balance' => 'auto']],
                ],
            ]);
            $write = bin2hex(random_bytes(16));
            $put = static fn($name, $value) => [
                'op' => 'put',
                'ns' => 'queen-supervisor',
                'key' => "{$key}/{$id}/{$name}",
                'value' => [...$value, 'write' => $write],
                'ttlSeconds' => 600,
            ];
            Broker::send('kv', ['operations' => [
                $put('head', [
                    'format' => 'queen.supervisor.remote-status/v1',
                    'chunks' => 1,
                    'bytes' => strlen($status),
                ]),
                $put('chunk/0000', ['index' => 0, 'data' => base64_encode($status)]),
            ]]);
        }

        return $key;
    }
}
