<?php

declare(strict_types=1);

namespace Tests\Alerts;

use Tests\Cures\PrintedCure;
use Tests\Dashboard\Visitor;
use Tests\Support\App;

final class CalmTest extends AlertTestCase
{
    private const JOB = <<<'PHP'
        <?php
        namespace App;
        class Report implements \Illuminate\Contracts\Queue\ShouldQueue {
            use \Illuminate\Foundation\Queue\Queueable;
            public $tries = 3;
            public function __construct(public bool $waits = false) {}
            public function handle() {
                while ($this->waits && !file_exists(storage_path('go'))) usleep(20_000);
            }
        }
        PHP;

    public function testAJobThatOutlastsRetryAfterIsToldAtItsSecondStartAndGoesOnceThatIsRaised(): void
    {
        $app = $this->alerting(['DB_QUEUE_RETRY_AFTER' => 3])->write('app/Report.php', self::JOB);
        $app->run('App\Report::dispatch(true)');
        $workers = [$app->start('queue:work', '--sleep=0.2'), $app->start('queue:work', '--sleep=0.2')];

        $this->eventually(function () use ($app): void {
            $this->check($app);
            $this->assertTold(['App\Report has started again while it still runs']);
        });
        $this->assertStringContainsString('retry_after of the database connection, which is 3 s', $this->lastMail());

        $app->write('storage/go', '');
        $this->eventually(fn() => $this->assertSame(
            ['processed', 'processed'],
            array_column($app->json('queen:history', '--ran-twice', '--class=Report')['attempts'], 'outcome'),
        ));
        $cure = PrintedCure::of($app->env(['DB_QUEUE_RETRY_AFTER' => 600]), 'ran_twice');
        $cure->run('queue:restart');
        array_map(static fn($worker) => $worker->wait(), $workers);
        $app->start('queue:work', '--sleep=0.2');
        $this->eventually(fn() => $this->assertArrayNotHasKey('ran_twice', PrintedCure::findings($app)));
    }

    public function testARetryLeavesAJobThatWasFailedWhileItsFirstAttemptRanOnAndSucceeded(): void
    {
        $app = $this->alerting(['DB_QUEUE_RETRY_AFTER' => 3]);
        $app->write('app/Report.php', str_replace('$tries = 3', '$tries = 1', self::JOB));
        $app->run('App\Report::dispatch(true)');
        $app->start('queue:work', '--sleep=0.2');
        $app->start('queue:work', '--sleep=0.2');
        $preview = static fn() => $app->artisan('queen:retry', '--class=Report', '--dry-run')->text();

        $this->eventually(fn() => $this->assertStringContainsString('is still running', $preview()));
        $app->write('storage/go', '');
        $this->eventually(fn() => $this->assertStringContainsString('attempt of it has succeeded', $preview()));

        $app->artisan('queen:retry', '--class=Report', '--force');
        $this->assertStringContainsString('App\Report', $app->artisan('queue:failed')->text());
    }

    public function testAScheduledJobThatDidNotRunIsToldWithNoRuleAndGoesOnceItIsRunAsPrinted(): void
    {
        $app = $this->alerting()->write('app/Report.php', self::JOB);
        $app->write('app/Skipped.php', '<?php namespace App; class Skipped extends Report {}');
        $app->write('app/Inline.php', '<?php namespace App; class Inline extends Report {}');
        $due = (intdiv(time(), 60) + 2) * 60;
        $minute = gmdate('i', $due);
        file_put_contents("{$app->path}/routes/console.php", <<<PHP

            Schedule::job(new App\\Report)->hourlyAt((int) '{$minute}')->timezone('Pacific/Auckland')->withoutOverlapping();
            Schedule::job(App\\Skipped::class)->hourlyAt((int) '{$minute}')->when(fn () => false);
            Schedule::job(new App\\Inline, connection: 'sync')->hourlyAt((int) '{$minute}');
            Schedule::job(new App\\Inline)->hourlyAt((int) '{$minute}')->environments('staging');
            Schedule::job(new App\\Inline)->cron('0 0 30 2 *');
            PHP, FILE_APPEND);
        $app->start('queue:work', '--sleep=0.2');
        $this->eventually(fn() => $this->assertNotEmpty($app->json('queen:workers')['workers']));

        $this->check($app);
        $this->assertTold([]);
        $this->check($app, minutesOn: 5);
        $this->assertTold([$title = 'App\Report did not run when it was due']);

        $app->processEnv['MINUTES_ON'] = 5;
        $cure = PrintedCure::of($app, 'missed_schedule');
        // Workers go by the true time, and a run counts from the start of the five minutes that it was due in.
        sleep(max(0, $due - ($due % 300) - time()));
        $app->processEnv['MINUTES_ON'] = 0;
        $cure->run('schedule:test', '--name=App\Report');
        $this->eventually(fn() => $this->assertSame(['App\Report' => ['processed' => 1]], $app->outcomes()));
        $app->processEnv['MINUTES_ON'] = 5;
        $this->assertNotContains($title, array_column($this->judgement($app)['findings'], 'title'));
    }

    public function testACauseIsMarkedFromTheTerminalOrAPageAndThatIsAudited(): void
    {
        $app = $this->alerting();
        $this->failOne($app, 'new App\Failures\Mishap("throw")');
        [$group] = $app->json('queen:failures')['groups'];
        $this->assertSame(['new', 'attention'], [$group['status'], $this->judgement($app)['verdict']]);

        $app->artisan('queen:mark', strtoupper($group['id']), 'Expected', '--note=Cards expire')->succeeded();
        $this->assertArrayNotHasKey('failing_class', PrintedCure::findings($app));
        $this->assertStringContainsString('Cards expire', $app->artisan('queen:failures', '--class=mishap')->output());
        $this->assertStringContainsString('"solved"', $app->artisan('queen:mark', 'solved', $group['id'])->text());

        $visitor = (new Visitor($app->serve()))->get('/queen/failures');
        $token = $visitor->attribute('[name=_token]', 'value');
        $visitor->post('/queen/failures/mark', [
            '_token' => $token,
            'group' => $group['id'],
            'state' => 'fixed',
            'note' => '<b>',
        ]);
        $this->assertSame(['Known', 'Fixed'], $visitor->get('/queen/failures')->texts('#groups summary .badge'));
        $this->assertStringEndsWith('a guest of the dashboard: <b>', $visitor->text('.status'));

        $this->eventually(fn() => $this->assertSame('returned', $this->statusAfterAFailure($app)));
        $this->assertSame(['mark', 'mark'], array_column($app->json('queen:audit')['actions'], 'action'));
    }

    public function testAPercentageMayHaveDecimals(): void
    {
        $app = $this->alerting(['QUEEN_MONITOR_ALERT_FAILURE_PERCENT' => '2.5']);
        $app->write('app/Report.php', str_replace('while (', 'throw_if($this->waits); while (', self::JOB));
        $app->run('foreach (range(1, 38) as $n) App\Report::dispatch($n === 1)');
        $app->work();

        $this->assertStringContainsString('the limit is 2.5%', PrintedCure::findings($app)['failure_rate']['message']);
    }

    private function statusAfterAFailure(App $app): string
    {
        $this->failOne($app, 'new App\Failures\Mishap("throw")');

        return $app->json('queen:failures')['groups'][0]['status'];
    }
}
