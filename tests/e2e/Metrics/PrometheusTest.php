<?php

declare(strict_types=1);

namespace Tests\Metrics;

use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

/** The files in deploy/, against a real Prometheus. */
final class PrometheusTest extends TestCase
{
    private string $prometheus;

    public function testEachAlertFiresAndStaysQuiet(): void
    {
        $test = Process::run(['promtool', 'test', 'rules', self::deployed('prometheus/rules.test.yml')]);
        $this->assertSame(0, $test->exitCode, $test->text());

        preg_match_all('/alert: (\w+)/', file_get_contents(self::deployed('prometheus/rules.yml')), $alerts);
        $cases = file_get_contents(self::deployed('prometheus/rules.test.yml'));
        foreach ($alerts[1] as $alert) {
            $this->assertStringContainsString("- alertname: {$alert}\n", $cases);
            $this->assertMatchesRegularExpression("/alertname: {$alert},.*exp_alerts: \\[\\]/", $cases);
        }
    }

    public function testCountersNeverResetWhileWorkersRestartAndDie(): void
    {
        $app = $this->app(Scrape::ENV);
        $this->scrape($app);
        $app->run(
            'for ($n = 1; $n <= 100; $n++) Queue::push(new App\Queues\Chore($n % 50 === 25 ? "die" : "leave a mark"))',
        );
        $this->eventually(fn() => $this->assertSame(100.0, $this->query($this->kedaQuery())[0] ?? null));

        while ($app->run('return Queue::pendingSize()') > 0) {
            $app->work('--max-jobs=30');
            $this->awaitScrape();
        }
        $app->run('Queue::push(new App\Queues\NewChore("throw"))');
        $app->start('queue:work');

        $this->assertSame(98, strlen($app->read('storage/marks')));
        foreach (['processed' => 98.0, 'crashed' => 2.0, 'failed' => 1.0] as $outcome => $count) {
            $this->eventually(fn() => $this->assertSame(
                [$count],
                $this->query("sum(queen_job_attempts_total{outcome='{$outcome}'})"),
            ));
        }
        $this->assertSame([101.0], $this->query('sum(queen_job_attempts_total)'));
        foreach ([
            'attempts_total',
            'duration_seconds_bucket',
            'duration_seconds_sum',
            'wait_seconds_bucket',
        ] as $name) {
            $this->assertSame([0.0], $this->query("sum(resets(queen_job_{$name}[1h]))"));
        }
        $this->assertGreaterThan(
            0,
            $this->query('increase(queen_job_attempts_total{job_class=~".*NewChore",outcome="failed"}[1h])')[0],
        );

        $this->assertEveryQueryHasData();
    }

    private function assertEveryQueryHasData(): void
    {
        $dashboard = json_decode(file_get_contents(self::deployed('grafana/queen-monitor.json')), true);
        $variables = [
            '$__rate_interval' => '1h',
            '$__range' => '1h',
            '$instance' => $this->get('label/instance/values')[0],
        ];
        foreach (array_slice($dashboard['templating']['list'], 2) as ['name' => $name, 'query' => $query]) {
            preg_match('/^label_values\((.*), (\w+)\)$/', strtr($query, $variables), $parts);
            $this->assertNotEmpty($this->get("label/{$parts[2]}/values", ['match[]' => $parts[1]]), $query);
            $variables["\${$name}"] = '.*';
        }
        $queries = array_column(array_merge(...array_column($dashboard['panels'], 'targets')), 'expr');
        $this->assertNotEmpty($queries);
        foreach ($queries as $query) {
            $this->assertNotEmpty($this->query('(' . strtr($query, $variables) . ') >= 0'), $query);
        }

        preg_match_all('/\bqueen_\w+/', file_get_contents(self::deployed('prometheus/rules.yml')), $names);
        $missing = array_diff($names[0], $this->get('label/__name__/values'));
        $this->assertSame(
            ['queen_shared_queue_supervisors'],
            array_values($missing),
            'Only that one needs a Queen supervisor.',
        );
    }

    private function scrape(App $app): void
    {
        $app->write('token', Scrape::BEARER)->write('prometheus.yml', strtr(
            file_get_contents(self::deployed('prometheus/prometheus.yml')),
            [
                'rules.yml' => self::deployed('prometheus/rules.yml'),
                'scheme: https' => 'scheme: http',
                // Also the timeout, which must hold on a busy machine.
                'scrape_interval: 30s' => 'scrape_interval: 4s',
                '/etc/prometheus/queen-metrics-token' => "{$app->path}/token",
                'app.example.com' => substr($app->serve(), strlen('http://')),
            ],
        ));
        $this->assertStringNotContainsString('example.com', $app->read('prometheus.yml'));
        $this->prometheus = '127.0.0.1:' . Testbed::freePort();
        $server = new Process([
            'prometheus',
            '--config.file=prometheus.yml',
            "--storage.tsdb.path={$app->path}/tsdb",
            "--web.listen-address={$this->prometheus}",
        ], $app->path);
        $this->eventually(static fn() => str_contains($server->text(), 'Server is ready'));
    }

    private function awaitScrape(): void
    {
        $now = microtime(true);
        $this->eventually(fn() => ($this->query('timestamp(queen_monitor_hosts)')[0] ?? 0) > $now);
    }

    /** @return list<float> */
    private function query(string $query): array
    {
        return array_map(
            static fn($sample) => (float) $sample['value'][1],
            $this->get('query', ['query' => $query])['result'],
        );
    }

    private function get(string $path, array $parameters = []): array
    {
        return json_decode(
            file_get_contents("http://{$this->prometheus}/api/v1/{$path}?" . http_build_query($parameters)),
            true,
        )['data'];
    }

    private function kedaQuery(): string
    {
        preg_match('/query: (.*)/', file_get_contents(self::deployed('keda/scaled-object.yaml')), $found);

        return str_replace('app.example.com', $this->get('label/instance/values')[0] ?? '', $found[1]);
    }

    private static function deployed(string $file): string
    {
        return Testbed::root() . "/deploy/{$file}";
    }
}
