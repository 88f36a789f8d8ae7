<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Support\Broker;
use Tests\Support\Services;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class ContentTest extends TestCase
{
    public function testOnQueenItShowsJobsAndSupervisorsAndNoSecret(): void
    {
        [$key, $id] = [bin2hex(random_bytes(6)), str_repeat('a', 16)];
        $status = json_encode([
            'schema' => 'queen.supervisor.status/v1',
            'instance_id' => $id,
            'hostname' => '<b>pod</b>',
            'pid' => 7,
            'state' => 'paused',
            'paused' => true,
            'stopping' => false,
            'updated_at_epoch' => time(),
            'pool_status' => [['supervisor' => 'main', 'queue' => 'mail', 'running' => 3, 'desired' => 4]],
            'configuration' => ['heartbeat_timeout' => 600, 'shutdown_grace' => 75, 'supervisors' => []],
        ]);
        Broker::publishStatus("{$key}/{$id}", [$status]);
        $secret = bin2hex(random_bytes(20));
        $app = $this->app([
            ...Services::storeEnv('queen'),
            'QUEEN_SUPERVISOR_REMOTE_STATUS' => 'true',
            'QUEEN_SUPERVISOR_REMOTE_STATUS_KEY' => $key,
            'QUEEN_BEARER_TOKEN' => $secret,
            'QUEEN_METRICS_TOKEN' => $secret,
        ]);
        $app->run('App\Dashboard\Ship::dispatch()');
        $app->work()->succeeded();
        $visitor = new Visitor($app->serve());

        $this->eventually(static fn() => $visitor->get('/queen/jobs')->text('[data-label=Processed]') === '1');
        $this->assertStringContainsString('<b>pod</b>', $visitor->get('/queen/workers')->text("#supervisor-{$id} h2"));
        $this->assertSame(['Paused', '3', '4', '0', '–', '–'], $visitor->texts("#supervisor-{$id} :is(.badge, td)"));
        $this->assertStringContainsString('QUEEN_METRICS_TOKEN', $visitor->get('/queen/health')->text('#settings'));
        $this->assertStringNotContainsString($secret, $visitor->body);

        $app->env(['QUEEN_MONITOR_STORE' => 'sqlite', 'QUEEN_URL' => 'http://127.0.0.1:' . Testbed::freePort()]);
        $this->assertStringContainsString('supervisors cannot be read', $visitor->get('/queen/workers')->text('main'));
        $this->assertSame('empty', $visitor->attribute('main', 'data-freshness'));
    }

    public function testRatesCoverTheTimeObservedAndWorkerTimeCountsReleases(): void
    {
        $app = $this->app();
        $app->write('app/Jobs/Poll.php', <<<'PHP'
            <?php namespace App\Jobs;
            class Poll { use \Illuminate\Queue\InteractsWithQueue; function handle() { sleep(1); $this->release(600); } }
            PHP);
        $app->run('Queue::push(new App\Jobs\Poll); foreach (range(1, 30) as $n) App\Dashboard\Ship::dispatch()');
        $app->work()->succeeded();
        $visitor = new Visitor($app->serve());

        $this->assertMatchesRegularExpression(
            '/^[\d.]+ s [\d.]+%$/',
            $visitor->get('/queen/jobs?search=Poll')->text('[data-label="Worker time"]'),
        );
        // Spread over the whole hour it would be 0.5.
        $this->assertGreaterThan(5, (float) $visitor->get('/queen/jobs?search=Ship')->text('[data-label="Per min"]'));
        $this->assertGreaterThan(2, (float) $visitor->text('[data-label=Now]'));
        $this->assertSame([], $visitor->get('/queen/jobs?window=30d')->texts('[data-label=Now]'));
    }

    public function testTheWorkersPageSaysWhyEachStopped(): void
    {
        $app = $this->app();
        $app->run('App\Dashboard\Ship::dispatch(); App\Failures\Mishap::dispatch("kill")');
        $app->work('--max-jobs=1')->succeeded();
        $killed = $app->work();
        $visitor = new Visitor($app->serve());

        $this->eventually(fn() => $this->assertCount(2, $visitor->get('/queen/workers')->texts('#stops tbody tr')));
        $this->assertMatchesRegularExpression(
            "/killed.*Mishap.*pid {$killed->pid}/i",
            $visitor->texts('#stops tbody tr')[0],
        );
        $this->assertStringContainsString('max jobs: 1', $visitor->text('#stops header'));
    }
}
