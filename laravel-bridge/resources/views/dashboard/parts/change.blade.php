{{-- A button that posts `fields` to the address `to`. --}}
<form method="post" @isset($formId) id="{{ $formId }}" @endisset action="{{ $to }}" @isset($question) data-confirm="{{ $question }}" @endisset>
    @include('queen-monitor::dashboard.parts.form-tokens')
    @foreach ($fields as $field => $value)
        <input type="hidden" name="{{ $field }}" value="{{ $value }}">
    @endforeach
    <button>{{ $label }}</button>
</form>
