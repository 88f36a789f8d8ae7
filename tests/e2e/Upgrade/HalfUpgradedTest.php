<?php

declare(strict_types=1);

namespace Tests\Upgrade;

use Tests\Counting\Jobs;
use Tests\Support\App;
use Tests\Support\Build;

/** The package of one release beside the extension of the other. */
final class HalfUpgradedTest extends UpgradeTestCase
{
    public function testANewPackageBesideTheOldExtensionAsksForTheExtension(): void
    {
        $app = new App();
        $app->processEnv = Build::First->extensionEnv();

        $this->assertJobsRunAndOneLineSays('/(install|upgrade) the (queen_monitor )?(PHP )?extension/i', $app);
    }

    public function testTheOldPackageBesideANewExtensionCountsAndAsksForThePackage(): void
    {
        $app = new App(build: Build::First);
        $app->processEnv = Build::Current->extensionEnv();

        $this->assertJobsRunAndOneLineSays('/(upgrade|update).*(package|queen-monitor\/laravel)/i', $app);
        $this->assertSame([self::JOB => ['processed' => 2, 'failed' => 1]], $app->outcomes());
        $this->assertSame('RuntimeException', $app->json('queen:failures')['groups'][0]['exception']);
    }

    private function assertJobsRunAndOneLineSays(string $pattern, App $app): void
    {
        $this->dispatch($app, ['succeed' => 2, 'throw' => 1]);

        $output = $app->work()->succeeded()->output();

        $this->assertSame(2, substr_count($output, 'DONE'));
        $this->assertSame(1, $app->run('return DB::table("failed_jobs")->count()'));
        $this->assertCount(1, Jobs::logged($app), implode("\n", Jobs::logged($app)));
        $this->assertMatchesRegularExpression($pattern, Jobs::logged($app)[0]);
    }
}
