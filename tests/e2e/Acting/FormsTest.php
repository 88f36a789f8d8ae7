<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Dashboard\Visitor;
use Tests\Support\Process;
use Tests\Support\Testbed;

final class FormsTest extends ActingTestCase
{
    public function testEveryActionNeedsTheGateAPostAndTheToken(): void
    {
        $app = self::outage($this->app(), 2)->env(['APP_ENV' => 'production']);
        $gates = static fn(string $manages) => $app->write('routes/web.php', <<<PHP
            <?php
            Gate::define('viewQueenDashboard', fn (?object \$user) => true);
            Gate::define('manageQueenDashboard', fn (?object \$user) => {$manages});
            PHP)->serve();
        $posts = array_column($app->json('route:list', '--name=queen-monitor.dashboard', '--method=POST'), 'uri');
        $posts = preg_grep('~^queen/(alerts|tags)~', $posts, PREG_GREP_INVERT);
        $this->assertCount(8, $posts);
        $id = $app->json('queen:failed')['jobs'][0]['id'];

        $viewer = (new Visitor($gates('false')))->get('/queen/failed');
        $this->assertCount(2, $viewer->texts('#failed tbody tr'));
        $this->assertSame([], $viewer->texts('#failed button, #failed a[href*=arguments]'));
        $this->assertSame(403, $viewer->get("/queen/failed/arguments?id={$id}")->status);
        $manager = new Visitor($gates('true'));
        foreach ($posts as $uri) {
            $this->assertSame(419, $manager->post("/{$uri}", ['all' => 1])->status, $uri);
            $this->assertSame(405, $manager->get("/{$uri}?all=1")->status, $uri);
        }
        $viewer = (new Visitor($gates('false')))->get('/queen/failed');
        $token = $viewer->attribute('[name=_token]', 'value');
        foreach ($posts as $uri) {
            $this->assertSame(403, $viewer->post("/{$uri}", ['all' => 1, '_token' => $token])->status, $uri);
        }
        $this->assertSame([2, []], [self::failedCount($app), $app->json('queen:audit')['actions']]);
    }

    public function testOneJobASelectionAndAGroup(): void
    {
        $app = self::failing($this->app(), <<<'PHP'
            foreach (range(1, 4) as $number) Deliver::dispatch($number, '<script>alert(1)</script>');
            foreach (range(5, 7) as $number) Deliver::dispatch($number, 'Wrapped up');
            PHP);
        $ids = array_reverse(array_column($app->json('queen:failed')['jobs'], 'id'));
        $visitor = (new Visitor($app->serve()))->get('/queen/failed');
        $this->assertSays($visitor->text('#failed'), '7 failed jobs', '<script>alert(1)</script>');
        $fields = [
            '_token' => $visitor->attribute('[name=_token]', 'value'),
            'up_to' => $visitor->attribute('[name=up_to]', 'value'),
        ];
        $send = static fn(string $action, array $more) => $visitor->get(
            $visitor->post("/queen/failed/{$action}", [...$fields, ...$more])->headers['location'],
        )->text('#flash');

        $this->assertSame('No job was chosen.', $send('discard', []));
        $this->assertSame('No job was chosen.', $send('discard?class=Deliver', []));
        $this->assertSame('Retried 1 job.', $send('retry', ['only' => $ids[0], 'ids' => [$ids[1]]]));
        // It fails again, and the form that is sent a second time does not mean that failure.
        $app->work();
        $this->assertSays($send('retry', ['only' => $ids[0]]), 'no longer among the failed');
        $this->assertSame('Discarded 2 jobs.', $send('discard', ['ids' => [$ids[1], $ids[2]]]));
        $this->assertSame(
            'Retried 1 job.',
            $visitor->get("/queen/failures/job?id={$ids[3]}")->submit('#retry-job')->text('#flash'),
        );

        $visitor->get('/queen/failures?exception=LogicException');
        $visitor->get($visitor->attribute('.to-failed', 'href'))->get($visitor->attribute('#retry-all', 'href'));
        $this->assertSame('Retry 3 failed jobs', $visitor->text('#sweep button'));
        $page = '/queen/actions/action?id=' . trim(explode('/', $visitor->submit('#sweep')->text('.above'))[1]);
        $this->eventually(fn() => $this->assertSame('Done 3', $visitor->get($page)->text('#action h2')));

        $this->assertSame([4, 5, 6, 7], self::ran($app));
        $this->assertSame(['3', '1', '2', '1'], $visitor->get('/queen/actions')->texts('[data-label="How many"]'));
    }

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
