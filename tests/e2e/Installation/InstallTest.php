<?php

declare(strict_types=1);

namespace Tests\Installation;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

#[Group('release')]
final class InstallTest extends TestCase
{
    public function testTheTarballAndTheArchiveMonitorAFreshApplication(): void
    {
        $php = new Php('8.5');
        $module = $php->installWithPecl(Release::tarball());

        $this->assertMonitorsAnApplication($php, $module, 'artifact', Release::packages());
    }

    public function testACloneAndAGitUrlMonitorAFreshApplication(): void
    {
        [$php, $clone] = [new Php('8.5'), Release::clone()];
        $module = $php->installWithPhpize($clone);

        $this->assertSame('', Release::git($clone, 'status', '--porcelain'));
        $this->assertMonitorsAnApplication($php, $module, 'vcs', Release::splitRepository());
    }

    #[TestWith(['pecl'])]
    #[TestWith(['phpize'])]
    public function testTheExtensionCountsOnTheOldestPhp(string $way): void
    {
        [$php, $folder] = [new Php('8.2'), Testbed::folder()];
        $module = $way === 'pecl'
            ? $php->installWithPecl(Release::tarball())
            : $php->installWithPhpize(Release::clone());
        $count = [$php->tool('php'), __DIR__ . '/scripts/count.php', $folder];

        $this->assertShowsItsVersion($php, $module);
        Process::run([...$count, 7], env: Testbed::loading($module))->succeeded();
        $this->assertSame('{"Invoice":7}', Process::run([...$count, 0], env: Testbed::loading($module))->text());
    }

    private function assertShowsItsVersion(Php $php, string $module): void
    {
        $info = Process::run([$php->tool('php'), '--ri', 'queen_monitor'], env: Testbed::loading($module));

        $this->assertStringContainsString('Version => ' . Release::version(), $info->text());
    }

    private function assertMonitorsAnApplication(Php $php, string $module, string $type, string $url): void
    {
        $this->assertShowsItsVersion($php, $module);

        $app = Testbed::folder();
        Process::run([Testbed::root() . '/bin/new-app', $app, '--without-package'], seconds: 1800)->succeeded();
        $this->requirePackage($app, $type, $url);
        copy(__DIR__ . '/scripts/SendInvoice.php', "{$app}/app/Jobs/SendInvoice.php");
        copy(__DIR__ . '/scripts/console.php', "{$app}/routes/console.php");
        $artisan = static fn(string ...$arguments) => Process::run(
            [$php->tool('php'), 'artisan', ...$arguments],
            $app,
            Testbed::loading($module),
        )->succeeded()->output();

        $artisan('package:discover');
        $this->assertStringContainsString('0 errors', $artisan('queen:install'));
        $artisan('optimize');
        $artisan('invoices:send');
        $artisan('queue:work', '--stop-when-empty', '--sleep=0');

        [$class] = json_decode($artisan('queen:jobs', '--json'), true)['classes'];
        $this->assertSame(['App\Jobs\SendInvoice', 3, 1], [$class['class'], $class['processed'], $class['failed']]);
        $this->assertStringContainsString('SendInvoice', $artisan('page:show', '/queen/jobs'));
    }

    private function requirePackage(string $app, string $type, string $url): void
    {
        $manifest = json_decode(file_get_contents("{$app}/composer.json"), true);
        $manifest['repositories'] = [['type' => $type, 'url' => $url], ['packagist' => false]];
        file_put_contents("{$app}/composer.json", json_encode($manifest));

        Process::run(
            [
                '/usr/bin/php',
                '/usr/bin/composer',
                'require',
                'queen-monitor/laravel:' . Release::version(),
                '--no-audit',
            ],
            $app,
            ['PHP_INI_SCAN_DIR' => null, 'COMPOSER_ALLOW_SUPERUSER' => 1, 'COMPOSER_HOME' => Testbed::folder()],
        )->succeeded();

        $this->assertFalse(is_link("{$app}/vendor/queen-monitor/laravel"));
        $this->assertFileEquals(Testbed::root() . '/LICENSE', "{$app}/vendor/queen-monitor/laravel/LICENSE");
    }
}
