<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Dashboard\Visitor;
use Tests\Support\Process;
use Tests\Support\Testbed;

final class FormsTest extends ActingTestCase
{
    #[TestWith([true])]
    #[TestWith([false])]
    public function testALongRetryOutlivesItsRequestShowsItsProgressAndCanBeStopped(bool $canSpawn): void
    {
        $app = self::outage($this->app(), 400);
        $app->phpOptions = $canSpawn ? [] : ['-d', 'disable_functions=proc_open'];
        $server = $app->php('-S', $address = '127.0.0.1:' . Testbed::freePort(), '-t', 'public', 'public/index.php');
        $this->eventually(static fn() => str_contains($server->text(), 'started'));
        $visitor = (new Visitor("http://{$address}"))->get('/queen/failed/confirm');
        $fields = http_build_query([
            '_token' => $visitor->attribute('[name=_token]', 'value'),
            'all' => 1,
            'matched' => 400,
            'per_second' => 5,
        ]);

        $tab = new Process([
            'curl',
            '-s',
            '-H',
            "Cookie: {$visitor->cookie()}",
            '-d',
            $fields,
            "http://{$address}/queen/failed/retry",
        ]);
        $action = $this->eventually(static fn() => ($found = $app->json('queen:audit')['actions'][0] ?? null) !== null
            && $found['done'] > 0
                ? $found
                : false);
        $tab->kill();
        if ($canSpawn) {
            $server->kill();
            $this->assertSame(
                7,
                Process::run(['curl', '-s', '-m', 5, "http://{$address}"])->exitCode,
                'The port is still held.',
            );
        }

        $other = new Visitor($app->serve());
        $page = "/queen/actions/action?id={$action['id']}";
        $this->eventually(static fn() => $other->get($page, Visitor::JSON)->json()['done'] > ($action['done'] + 5));
        $this->assertMatchesRegularExpression('/^Running \d+ of 400$/', $other->get($page)->text('#action h2'));
        $other->submit('#stop');
        $this->eventually(fn() => $this->assertSays(
            $other->get($page)->text('#action'),
            'Stopped by a guest of the dashboard',
        ));
        $this->assertSame(400, $other->get($page, Visitor::JSON)->json()['done'] + self::failedCount($app));
    }

    public function testPauseResumeAndRestartReachARealWorker(): void
    {
        $app = $this->app();
        $worker = $app->start('queue:work', '--sleep=0.1');
        $visitor = new Visitor($app->serve());

        $this->assertSays(
            $visitor->get('/queen/queue?name=database:default')->submit('#pause-queue')->text('#flash'),
            'Paused database:default',
        );
        usleep(500_000);
        self::with($app, 'Deliver::dispatch(1, null)');
        $this->assertSays(
            $visitor->get('/queen/queue?name=database:default')->text('#outlook'),
            'not draining: it is paused',
        );
        $this->assertSame('', $app->read('storage/ran'));
        $visitor->submit('#resume');
        $this->eventually(static fn() => $app->read('storage/ran') === "1\n");

        $app->artisan('queue:pause', '--all')->succeeded();
        $this->assertSame(
            'Resumed all queues.',
            $visitor->get('/queen/queue?name=default')->submit('#resume')->text('#flash'),
        );
        $visitor->get('/queen/workers')->submit('#restart');
        $this->assertSame(0, $worker->wait()->exitCode);
        $this->assertSame(
            ['restart', 'resume', 'resume', 'pause'],
            array_column($app->json('queen:audit')['actions'], 'action'),
        );

        $visitor = new Visitor($app->env(['CACHE_STORE' => 'array'])->serve());
        $this->assertSays($visitor->get('/queen/workers')->submit('#restart')->text('#flash'), 'Set CACHE_STORE');
    }
}
