<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Dashboard\Visitor;
use Tests\Support\Services;

/** An action takes the jobs that were meant, and no other. */
final class ChoosingTest extends ActingTestCase
{
    public function testAGroupIsExactlyThatGroupOnAHostThatRanNoneOfIt(): void
    {
        $app = $this->app([...Services::storeEnv('redis'), 'QUEEN_MONITOR_PATH' => 'storage/worker']);
        $deploy = static fn(string $above) => $app->write('app/Jobs/Pay.php', <<<PHP
            <?php
            namespace App\Jobs;{$above}
            class Pay implements \Illuminate\Contracts\Queue\ShouldQueue {
                use \Illuminate\Foundation\Queue\Queueable;
                public function __construct(public int \$number) {}
                public function handle() {
                    if (\$this->number < 10) throw new \RuntimeException('Busy');
                    throw new \RuntimeException('Declined');
                }
            }
            PHP);
        $fail = static fn(string $numbers) => self::failing(
            $app,
            "array_map(App\Jobs\Pay::dispatch(...), [{$numbers}])",
        );
        $deploy('');
        $fail('1, 2, 3, 10, 11, 12');
        $deploy("\nuse Countable;");
        $fail('4, 13');
        $app->env(['QUEEN_JOB_METRICS' => 'false']);
        $fail('14');
        $app->env(['QUEEN_JOB_METRICS' => null, 'QUEEN_MONITOR_PATH' => 'storage/web']);
        $group = array_column($app->json('queen:failures')['groups'], 'id', 'message')['Busy'];

        $run = $app->artisan('queen:discard', "--group={$group}", '--force');

        $this->assertSame([[10, 11, 12, 13, 14], 1], [self::failedNumbers($app), $run->exitCode]);
        $this->assertSays($run->text(), 'Discarded 4 jobs', '1 job left out', 'no record here says which group');
    }

    #[TestWith(['array', 'storage/queen-monitor'])]
    #[TestWith(['database', 'storage/another-host'])]
    public function testADiscardLeavesWhatARunningRetryIsAboutToTake(string $cache, string $discardersFolder): void
    {
        $app = self::failing(self::outage($this->app(['CACHE_STORE' => $cache]), 60), 'Refund::dispatch(61)');
        $retry = $app->start('queen:retry', '--class=Deliver', '--force', '--per-second=0.2');
        $this->eventually(static fn() => self::failedCount($app) < 61);
        $app->env(['QUEEN_MONITOR_PATH' => $discardersFolder]);

        $result = self::answer($app, 'queen:discard', '--all', '--force');

        $this->assertSame(1, $result['discarded']);
        $this->assertSays($result['notes'][0], 'A retry that is running');
        $retry->stop();
        $left = self::failedCount($app);
        $this->assertSame([$left, 60], [
            $app->json('queen:discard', '--all', '--force')['discarded'],
            $left + count(self::ran($app)),
        ]);
    }

    public function testAFormActsOnceAndMeansWhatItShowed(): void
    {
        $app = self::outage($this->app(), 61);
        $app->write(
            'routes/web.php',
            '<?php Auth::setUser(new Illuminate\Auth\GenericUser(["id" => 7, "name" => "ada@example.com"]));',
        );
        $visitor = new Visitor($app->serve());
        $twice = static function (string $page, string $form, array $typed) use ($visitor): string {
            $first = clone $visitor->get($page);
            $visitor->submit($form, $typed);

            return $first->submit($form, $typed)->text('#flash');
        };
        $id = $app->json('queen:failed')['jobs'][0]['id'];

        $this->assertSame('This form was sent before, so nothing was done now. The first time it was told: Retried 1 job.', $twice(
            "/queen/failures/job?id={$id}",
            '#retry-job',
            [],
        ));
        $this->assertSays($twice('/queen/alerts', 'form[action*="alerts/silence"]', [
            'class' => 'Deliver',
            'for' => '1h',
            'reason' => 'Known',
        ]), 'was sent before');
        $this->assertCount(1, $app->json('queen:silence')['silences']);

        $visitor->get('/queen/failed?since=1h');
        $this->assertSame(
            200,
            $visitor->post(
                '/queen/failed/retry?since=1s&message=other',
                [
                    '_token' => $visitor->attribute('[name=_token]', 'value'),
                    'only' => $visitor->attribute('[name=only]', 'value'),
                ],
                Visitor::JSON,
            )->status,
            'The filter of the list narrowed the job that was chosen in it.',
        );

        $this->assertSays(
            $visitor->get('/queen/failed/confirm')->submit('#sweep', ['per_second' => '0,500'])->text('main'),
            'could be 500 or 0.5 a second',
            'Retry 59 failed jobs',
        );
        $this->assertSays($twice('/queen/failed/confirm', '#sweep', ['per_second' => '0,5']), 'was sent before');
        $actions = $app->json('queen:audit')['actions'];
        $this->assertSame([[59, 1, 1, 1], '[hidden] (user 7)'], [array_column($actions, 'matched'), $actions[0]['by']]);
        $visitor->get("/queen/actions/action?id={$actions[0]['id']}")->submit('#stop');
        $this->eventually(static fn() => $app->json('queen:audit')['actions'][0]['state'] === 'stopped');

        $this->assertSays(
            $visitor
                ->get('/queen/queue?name=database:default')
                ->submit('#pause-queue', ['name' => 'database:defualt'])
                ->text('#flash'),
            'no such queue',
            'Did you mean database:default?',
        );
    }

    public function testARunThatIsKilledIsAuditedWithItsTrueCount(): void
    {
        $app = self::outage($this->app(), 249)
            ->write(
                'routes/console.php',
                '<?php Event::listen(Illuminate\Queue\Events\JobRetryRequested::class, function () { static $seen = 0; ++$seen === 56 && posix_kill(getmypid(), SIGKILL); });',
            );

        $this->assertSame(137, $app->artisan('queen:retry', '--all', '--force')->exitCode);

        $this->assertSays($app->artisan('queen:audit')->output(), '| 55 of 249 | interrupted');
        $this->assertSame(194, $app->json('queen:discard', '--all', '--force')['discarded']);
    }

    public function testThePreviewsTimesHoldEveryJobAndAnOptionIsGivenOnce(): void
    {
        $app = self::failing($this->app(), 'array_map(Deliver::dispatch(...), [1, 2, 3])');
        $app->run('DB::table("failed_jobs")->where("id", 2)->update(["failed_at" => "2020-11-20 10:00:00"])');

        $preview = $app->json('queen:discard', '--all', '--dry-run');
        $twice = $app->artisan('queen:discard', '--class=Refund', '--class', 'Deliver', '--force');

        $this->assertStringStartsWith('2020-11-20T10:00:00', $preview['first_failed_at']);
        $this->assertSays($twice->text(), '--class takes one value');
        $this->assertSame([[1, 2, 3], 1], [self::failedNumbers($app), $twice->exitCode]);
    }

    public function testATimeInDoubtIsMarkedInAListThatLeavesOutTheJobsThatShowIt(): void
    {
        $app = $this->app();
        $app->write('config/app.php', '<?php return ["timezone" => env("ZONE", "UTC")];');
        self::failing($app->env(['ZONE' => 'America/Los_Angeles']), 'Deliver::dispatch(1)');
        self::failing($app->env([
            'QUEEN_JOB_METRICS' => 'false',
        ]), 'Carbon\Carbon::setTestNow(now()->subDay()); Refund::dispatch(2)');

        $jobs = $app->env(['ZONE' => null, 'QUEEN_JOB_METRICS' => null])->json(
            'queen:failed',
            '--class=Refund',
        )['jobs'];

        $this->assertSame([false], array_column($jobs, 'failed_at_is_sure'));
    }
}
