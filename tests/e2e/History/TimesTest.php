<?php

declare(strict_types=1);

namespace Tests\History;

/** The grammar's own tests are in Rust. These hold what PHP adds: the zone, the clock, and all that it prints. */
final class TimesTest extends HistoryTestCase
{
    public function testWithoutTheExtensionADurationIsNotCalledWrongAndJobsRun(): void
    {
        $app = $this->app(['QUEEN_WAIT_THRESHOLD' => '5m', 'QUEEN_MONITOR_HISTORY_DAYS' => '2 weeks']);
        $app->write('config/queen-monitor.php', '<?php return ["waits" => ["database:default" => "5 minutes"]];');
        $app->processEnv = ['PHP_INI_SCAN_DIR' => ''];

        $app->run('App\History\Order::dispatch(1)');
        $this->assertSays($app->work()->succeeded()->output(), 'DONE');
        foreach ([
            ['queen:doctor'],
            ['queen:check'],
            ['queen:jobs', '--window=1d'],
            ['queen:history', '--since=2h'],
        ] as $line) {
            $text = $app->artisan(...$line)->text();
            $this->assertSays($text, 'extension is not loaded');
            $this->assertStringNotContainsString('must', $text);
        }
    }

    public function testARetentionIsRoundedUpToDays(): void
    {
        $app = $this->app(['QUEEN_MONITOR_HISTORY_DAYS' => '36h', 'QUEEN_MONITOR_HISTORY_FAILURE_DAYS' => '45']);
        $days = 'return Arr::only(app(QueenMonitor\Servers\Store\ExtensionSettings::class)->all()["history"], ["success_days", "failure_days"])';
        $this->assertSame(['success_days' => 2, 'failure_days' => 45], $app->run($days));
    }
}
