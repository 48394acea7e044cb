- name: Copy the program
  ansible.builtin.copy:
    src: "{{ iris_setup_source }}"
    dest: "{{ iris_setup_program }}"
    mode: "0755"
  when: iris_setup_source | length > 0
  register: iris_setup_copy

# In check mode a program that would be copied is not there to ask.
- name: Install and examine the hooks
  when: not (ansible_check_mode and iris_setup_copy is changed)
  check_mode: false
  vars:
    iris_setup_hermes_arguments: >-
      {{ (['--hermes-home=' ~ iris_setup_hermes_home] if iris_setup_hermes_home else [])
         + (iris_setup_profiles | map('regex_replace', '^', '--profile=') | list or ['--all-profiles']) }}
    iris_setup_command: >-
      {{ [iris_setup_program, '--json', '--host=' ~ iris_setup_host]
         + (iris_setup_hermes_arguments if iris_setup_host == 'hermes' else ['--scope=' ~ iris_setup_scope]) }}
  block:
    - name: Install the hooks
      ansible.builtin.command:
        argv: >-
          {{ iris_setup_command + ['install', '--yes'] + iris_setup_options
             + (['--accept-hooks'] if iris_setup_accept_hooks | bool else [])
             + (['--config=/dev/stdin'] if iris_setup_policy else [])
             + (['--dry-run'] if ansible_check_mode else []) }}
        stdin: "{{ iris_setup_policy }}"
        expand_argument_vars: false
      register: iris_setup_install
      changed_when: (iris_setup_install.stdout | default('{}', true) | from_json).changed | default(false)

    - name: Run the doctor
      ansible.builtin.command:
        argv: "{{ iris_setup_command + ['doctor'] + (['--strict'] if iris_setup_strict | bool else []) }}"
        expand_argument_vars: false
      when: not (ansible_check_mode and iris_setup_install is changed)
      changed_when: false
