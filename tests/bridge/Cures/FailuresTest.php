<?php

declare(strict_types=1);

namespace Tests\Bridge\Cures;

use Tests\Bridge\Alerts\AlertTestCase;
use Tests\Failures\AssertsWords;

final class FailuresTest extends AlertTestCase
{
    use AssertsWords;

    public function testFindingsOfFailuresLeadToTheCauseAndGoOnceItIsMended(): void
    {
        $app = $this->alerting(['QUEEN_MONITOR_ALERT_FAILURE_PERCENT' => 50]);
        $app->run('foreach (range(1, 20) as $n) App\Failures\Mishap::dispatch("throw_until_mended", "No order $n")');
        $app->work();
        $kinds = ['failure_rate', 'failures', 'failing_class'];
        $cures = array_column($this->judgement($app)['findings'], 'cure', 'kind');

        foreach ($kinds as $kind) {
            $report = $app->artisan(...self::command($cures[$kind]))->succeeded()->output();
            $this->assertSays($report, '20 x App\Failures\Mishap', 'No order …', 'at app/Failures/Mishap.php');
        }
        $history = self::command($report);
        $this->assertCount(20, $app->json(...$history)['attempts']);
        $app->write('storage/mended', '')->artisan('queen:retry', $history[1], '--force')->succeeded();
        $app->work();

        $this->assertEquals(['App\Failures\Mishap' => ['processed' => 20, 'failed' => 20]], $app->outcomes());
        $app->processEnv['MINUTES_ON'] = 65;
        $this->assertSame([], array_intersect($kinds, array_column($this->judgement($app)['findings'], 'kind')));
    }

    public function testMoreTriesLetAJobThatReleasesItselfFinish(): void
    {
        $app = $this->alerting();
        $app->run('App\Failures\Mishap::dispatch("release")');
        $app->work('--tries=2');
        [$group] = $app->json('queen:failures')['groups'];
        $this->assertSays($group['explanation'], 'Allow more tries');

        $app->artisan('queen:retry', "--group={$group['id']}", '--force')->succeeded();
        $app->work('--tries=10');

        $outcomes = $app->outcomes()['App\Failures\Mishap'];
        $this->assertSame([1, 1], [$outcomes['processed'], $outcomes['failed']]);
    }

    /** @return list<string> */
    private static function command(string $text): array
    {
        preg_match('/php artisan (.+)/', $text, $found);

        return explode(' ', str_replace("'", '', $found[1]));
    }
}
