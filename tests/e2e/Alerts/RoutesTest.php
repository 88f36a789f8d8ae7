<?php

declare(strict_types=1);

namespace Tests\Alerts;

use PHPUnit\Framework\Attributes\TestWith;

final class RoutesTest extends AlertTestCase
{
    public function testATrialGoesByEveryRouteAndNotThroughTheQueue(): void
    {
        $app = $this->alerting(['QUEEN_NOTIFY_MAIL' => ' On Call <ops@example.com> ,']);

        $app->artisan('queen:check-waits', '--test')->succeeded();

        $this->assertTold(['Trial alert']);
        $this->assertSame(['ops@example.com'], $this->receivers->received('mail')[0]['to']);
        $this->assertSame(['TrialAlert'], $this->events($app));
        $this->assertSame(0, $app->run('return DB::table("jobs")->count()'));
    }

    #[TestWith(['mail'])]
    #[TestWith(['slack'])]
    #[TestWith(['event'])]
    public function testAFailedRouteIsTriedAgainAndNeitherBlocksNorRepeatsTheOthers(string $route): void
    {
        $app = $this->alerting();
        $this->backlog($app, ['default' => 600]);
        $route === 'event' ? $app->write('storage/listener-is-broken', '') : $this->receivers->refuse($route);
        $counts = fn() => [
            'mail' => count($this->receivers->received('mail')),
            'slack' => count($this->receivers->received('slack')),
            'event' => count($this->waits($app)),
        ];
        $once = ['mail' => 1, 'slack' => 1, 'event' => 1];

        $output = $this->check($app, exitCode: 1)->text();
        $this->assertSame([...$once, $route => 0], $counts());
        $this->assertStringContainsString("Could not send by {$route}", $app->log());
        $this->assertStringNotContainsString(Receivers::HOOK_PATH, $output . $app->log());

        $route === 'event' ? unlink("{$app->path}/storage/listener-is-broken") : $this->receivers->accept($route);
        $this->check($app);
        $this->assertSame($once, $counts());
    }

    #[TestWith(['slack', 'mail'])]
    #[TestWith(['mail', 'slack'])]
    public function testARouteThatHangsDelaysNoOther(string $hung, string $other): void
    {
        $app = $this->alerting();
        $this->backlog($app, ['default' => 600]);
        $this->receivers->refuse($hung, 'hang');

        $run = $app->start('queen:check');
        $this->eventually(
            fn() => (
                $this->receivers->received($other)
                && $this->events($app)
                && $this->receivers->received("{$hung}-requests")
            ),
        );
        $this->assertSame([], $this->receivers->received($hung));
        $this->receivers->accept($hung);

        $run->wait()->succeeded();
        $this->assertTold(['No worker serves database:default']);
    }

    public function testSlackStopsAtA429AndIsLeftAloneForAsLongAsItAsks(): void
    {
        $app = $this->alerting();
        $this->failOne($app, 'new App\Failures\Mishap("throw")');
        $this->backlog($app, ['default' => 600]);
        $this->receivers->refuse('slack', 'limit');

        $this->assertStringContainsString('answered 429', $this->check($app, exitCode: 1)->text());
        $this->receivers->accept('slack');
        $this->check($app, minutesOn: 2);
        $this->assertCount(1, $this->receivers->received('slack-requests'));

        $this->check($app, minutesOn: 4);
        $this->assertTold([
            'No worker serves database:default',
            'App\Failures\Mishap failed its last run, with a new error',
        ]);
    }

    #[TestWith(['kill'])]
    #[TestWith(['exit'])]
    public function testAKillBetweenRecordingAndSendingLosesNothingAndRepeatsNothing(string $end): void
    {
        $app = $this->alerting(['CHECK_ENDS_BY' => $end]);
        $this->backlog($app, ['default' => 600]);
        $app->write('routes/console.php', $app->read('routes/console.php') . <<<'PHP'
            Event::listen(QueenMonitor\Alerts\Events\QueueHasNoWorkers::class, function () {
                is_file(storage_path('spared')) || (env('CHECK_ENDS_BY') === 'exit' ? exit : posix_kill(getmypid(), SIGKILL));
            });
            PHP);

        $app->artisan('queen:check');
        $this->eventually(fn() => $this->assertTold(['No worker serves database:default']));
        $this->assertSame([], $this->waits($app));

        $app->write('storage/spared', '');
        $this->check($app, minutesOn: 2);
        $this->assertCount(1, $this->waits($app));
        $this->assertTold(['No worker serves database:default']);
    }

    public function testWhereNoProcessCanBeStartedTheRoutesAreTakenInTurn(): void
    {
        $app = $this->alerting();
        $app->phpOptions = ['-d', 'disable_functions=proc_open'];

        $sent = $app->json('queen:check', '--test')['sent'];

        $this->assertSame(['event', 'slack', 'mail'], array_column($sent, 'route'));
        $this->assertTold(['Trial alert']);
    }

    public function testAWebhookThatIsDownIsReportedWithoutItsUrl(): void
    {
        $app = $this->alerting(['QUEEN_NOTIFY_MAIL' => 'false']);
        $this->receivers->stop();

        $run = $app->artisan('queen:check-waits', '--test', '-vvv');

        $this->assertSame(1, $run->exitCode);
        $this->assertStringContainsString('could not be reached: the connection was refused', $run->text());
        $this->assertStringNotContainsString('by mail', $run->text());
        $this->assertStringNotContainsString(Receivers::HOOK_PATH, $run->text() . $app->log());
    }

    public function testAMistypedAddressIsNamedAndTheOthersGetTheMail(): void
    {
        $run = $this->alerting(['QUEEN_NOTIFY_MAIL' => 'ops.example.com,dev@example.com'])->artisan(
            'queen:check-waits',
            '--test',
        );

        $this->assertSame(1, $run->exitCode);
        $this->assertStringContainsString('"ops.example.com" is not one', $run->text());
        $this->assertSame([['dev@example.com']], array_column($this->receivers->received('mail'), 'to'));
    }

    public function testNamesAndMessagesStayPlainText(): void
    {
        $app = $this->alerting();
        $app->run('App\Failures\Mishap::dispatch("throw", "<!channel> @here <b>R&D</b> *é*\e[2J\nnext")');
        $app->work();
        $this->backlog($app, ["<info>x</info>\r\nBcc: other@example.com" => 600]);

        $output = $this->check($app)->output();

        [$wait, $digest] = $this->receivers->received('mail');
        $this->assertSame(['ops@example.com', 'dev@example.com'], $wait['to']);
        $this->assertStringEndsWith('database:<info>x</info> Bcc: [hidden]', $wait['subject']);
        $this->assertDoesNotMatchRegularExpression('/^Bcc/m', $wait['text']);
        $this->assertStringContainsString("--queue='<info>x</info>", $wait['text']);
        $this->assertSame('text/plain', $digest['type']);
        $this->assertStringContainsString('<!channel> @here <b>R&D</b> *é* [2J next', $digest['text']);
        $slack = $this->receivers->received('slack')[1];
        $this->assertStringContainsString("&lt;!channel&gt; @\u{200B}here &lt;b&gt;R&amp;D&lt;/b&gt;", $slack['text']);
        $this->assertFalse($slack['mrkdwn']);
        $this->assertStringContainsString('<info>x</info>', $output);
        $this->assertStringNotContainsString("\e", $output);
    }
}
